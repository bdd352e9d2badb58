-- Takes saved knowledge apart and puts it together again, as the manual describes it, so that damage can get past the
-- checksum. It uses no bit operations, which Lua 5.1 lacks.
local text = {}

local function exclusive_or(a, b)
  local result, bit = 0, 1
  while a > 0 or b > 0 do
    result = result + (a + b) % 2 * bit
    a, b, bit = math.floor(a / 2), math.floor(b / 2), bit * 2
  end
  return result
end

-- FNV-1a of 64 bits, in two halves. Its prime is 2^40 + 435.
function text.checksum(bytes)
  local HALF, high, low = 2 ^ 32, 0xcbf29ce4, 0x84222325
  for index = 1, #bytes do
    low = low - low % 256 + exclusive_or(low % 256, bytes:byte(index))
    high, low = (high * 435 + low * 256 + math.floor(low * 435 / HALF)) % HALF, low * 435 % HALF
  end
  return ("%08x%08x"):format(high, low)
end

-- All but the checksum.
function text.words(saved)
  local words = {}
  for word in saved:gmatch "%S+" do
    words[#words + 1] = word
  end
  table.remove(words)
  return words
end

function text.seal(words)
  local body = table.concat(words, " ")
  return body .. " " .. text.checksum(body)
end

-- Small numbers, the ends of ranges, and the bits of 1, -1, 1e12, 1e40, the largest double, the infinities and NaN.
local ODD_WORDS = [[0 0 1 1 2 3 4 5 9 ff 7fffffff ffffffff 100000000 4000000000000000 ffffffffffffffff 3ff0000000000000
  bff0000000000000 426d1a94a2000000 483d6329f1c35ca5 7fefffffffffffff ffefffffffffffff 7ff0000000000000 fff0000000000000
  7ff8000000000000 10000000000000000 G end]]

-- Changes one byte of a word to any other, or to a digit, which often leaves a number that is nearly right.
local function change_byte(random, word)
  local place = random:whole(1, #word)
  local byte = random:chance(0.9) and ("%x"):format(random:whole(0, 15)) or string.char(random:whole(0, 255))
  return word:sub(1, place - 1) .. byte .. word:sub(place + 1)
end

-- Changes, drops or doubles a few words. Some of the results are cut short, before or after the checksum is put right,
-- and some keep the old checksum.
function text.damage(random, saved)
  local words, odd = text.words(saved), text.words(ODD_WORDS)
  for _ = 1, random:pick { 1, 1, 1, 2, 5 } do
    local place = random:whole(1, #words)
    if random:chance(0.25) then
      words[place] = change_byte(random, words[place])
    elseif random:chance(0.85) then
      words[place] = random:pick(random:chance(0.7) and odd or words)
    elseif random:chance(0.5) then
      table.remove(words, place)
    else
      table.insert(words, place, words[place])
    end
  end
  if random:chance(0.05) then
    local body = table.concat(words, " ")
    words = { body:sub(1, random:whole(0, #body - 1)) }
  end
  local damaged = random:chance(0.9) and text.seal(words) or table.concat(words, " ") .. saved:sub(-17)
  return random:chance(0.05) and damaged:sub(1, random:whole(0, #damaged - 1)) or damaged
end

return text
