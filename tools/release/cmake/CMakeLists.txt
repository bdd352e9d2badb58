cmake_minimum_required(VERSION 3.16)
project(perception LANGUAGES C)

add_library(perception STATIC perception.c)
target_include_directories(perception PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(perception PUBLIC "PERCEPTION_API=")
set_target_properties(perception PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON POSITION_INDEPENDENT_CODE ON
                                            UNITY_BUILD OFF)

# These come after the game's own flags, so results stay the same on every machine whatever those are.
if(MSVC)
  target_compile_options(perception PRIVATE /fp:precise)
else()
  target_compile_options(perception PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
  target_link_libraries(perception PUBLIC m)
endif()

if(PERCEPTION_LUA_TARGET)
  target_link_libraries(perception PUBLIC ${PERCEPTION_LUA_TARGET})
else()
  find_package(Lua 5.1 REQUIRED)
  target_include_directories(perception PUBLIC ${LUA_INCLUDE_DIR})
  target_link_libraries(perception PUBLIC ${LUA_LIBRARIES})
endif()

# The example is built only when this folder is the whole project.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  add_executable(host example/host.c)
  target_link_libraries(host PRIVATE perception)
endif()
