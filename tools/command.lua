#!/usr/bin/env lua
-- Installed as the `perception` command.
os.exit(require "perception.internal.cli.main"(arg))
