# The firmware for one board: cmake -S firmware -B build/firmware -DTG_BOARD=nucleo_f446re
# Sources and flags come from build.json, which PlatformIO reads too.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_TOOLCHAIN_FILE "${CMAKE_CURRENT_LIST_DIR}/toolchain.cmake" CACHE FILEPATH "")
project(tinygauss_firmware C)

file(READ build.json settings)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS build.json)
string(JSON optimize GET "${settings}" optimize)
string(JSON linker_script GET "${settings}" linker_script)
foreach(key sources includes cpu_flags compile_flags c_flags link_flags libraries)
  string(JSON length LENGTH "${settings}" ${key})
  math(EXPR last "${length} - 1")
  foreach(index RANGE ${last})
    string(JSON item GET "${settings}" ${key} ${index})
    list(APPEND ${key} "${item}")
  endforeach()
endforeach()

set(TG_BOARD disco_f407vg CACHE STRING "The name of a file in boards/definitions")
set(TG_OPTIMIZE "${optimize}" CACHE STRING "Optimisation flags, separated by spaces")
set(TG_DEFINES "" CACHE STRING "A list of further compile definitions")
set(TG_PEERS "" CACHE STRING "If set, other libraries' samplers are built in for comparison")

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
separate_arguments(optimize_flags UNIX_COMMAND "${TG_OPTIMIZE}")
file(GLOB source_files CONFIGURE_DEPENDS ${sources})
cmake_path(ABSOLUTE_PATH linker_script)

add_executable(firmware ${source_files})
set_target_properties(firmware PROPERTIES SUFFIX .elf LINK_DEPENDS "${linker_script}")
target_include_directories(firmware PRIVATE ${includes})
target_compile_definitions(firmware PRIVATE BOARD_ID=${TG_BOARD} ${TG_DEFINES})
target_compile_options(firmware PRIVATE
  ${cpu_flags} ${optimize_flags} ${compile_flags} "$<$<COMPILE_LANGUAGE:C>:${c_flags}>")
target_link_options(firmware PRIVATE
  ${cpu_flags} ${link_flags} "-T${linker_script}" -Wl,-Map=firmware.map)
target_link_libraries(firmware PRIVATE ${libraries})

if(TG_PEERS)
  include(bench/peers/peers.cmake)
endif()
