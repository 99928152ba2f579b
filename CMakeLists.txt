# Gives the target tinygauss::tinygauss to add_subdirectory and FetchContent.
# firmware/CMakeLists.txt builds the test firmware.
cmake_minimum_required(VERSION 3.16)
project(tinygauss LANGUAGES C)

option(TG_TABLES_IN_FLASH "Keep every table in flash" OFF)
option(TG_PORTABLE "Use no inline assembly" OFF)

file(GLOB sources CONFIGURE_DEPENDS firmware/lib/tinygauss/src/*.c)
add_library(tinygauss STATIC ${sources})
add_library(tinygauss::tinygauss ALIAS tinygauss)
target_include_directories(tinygauss PUBLIC firmware/lib/tinygauss/include)
target_compile_features(tinygauss PUBLIC c_std_99)
target_compile_options(tinygauss PRIVATE
  "$<$<C_COMPILER_ID:GNU,Clang>:-ffunction-sections;-fdata-sections>")
target_compile_definitions(tinygauss PRIVATE
  $<$<BOOL:${TG_TABLES_IN_FLASH}>:TG_TABLES_IN_FLASH> $<$<BOOL:${TG_PORTABLE}>:TG_PORTABLE>)

if(SKBUILD_PROJECT_NAME STREQUAL "tinygauss")
  add_subdirectory(host/twin)
endif()
