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
# Private, since a project in C++ alone cannot meet a requirement on C.
target_compile_features(tinygauss PRIVATE c_std_99)
target_compile_options(tinygauss PRIVATE
  "$<$<C_COMPILER_ID:GNU,Clang>:-ffunction-sections;-fdata-sections>")
target_compile_definitions(tinygauss PRIVATE
  $<$<BOOL:${TG_TABLES_IN_FLASH}>:TG_TABLES_IN_FLASH> $<$<BOOL:${TG_PORTABLE}>:TG_PORTABLE>)

# With no build type and no -O flag, CMake would leave the samplers several times slower.
get_directory_property(inherited_options COMPILE_OPTIONS)
if(NOT "${CMAKE_C_FLAGS};${inherited_options}" MATCHES "(^|[ ;:])-O")
  target_compile_options(tinygauss PRIVATE
    $<$<AND:$<CONFIG:>,$<C_COMPILER_ID:GNU,Clang,AppleClang>>:-O2>)
endif()

if(SKBUILD_PROJECT_NAME STREQUAL "tinygauss")
  add_subdirectory(host/twin)
endif()
