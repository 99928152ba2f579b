# Adds other libraries' samplers to the firmware. Each is built to be as fast as it can: with -O3
# -ffast-math, and with our uniform generator inlined as plain C, which is faster for them.
# TG_PEERS names the folder that tinygauss.bench.peers has prepared.
set(CMAKE_CXX_COMPILER_WORKS ON)
enable_language(CXX)

find_path(boost_parent boost/random/normal_distribution.hpp NO_CMAKE_FIND_ROOT_PATH
          PATHS /usr/include /usr/local/include /opt/homebrew/include)
if(NOT boost_parent)
  message(FATAL_ERROR "error: Boost.Random's headers are missing")
endif()
# Put only Boost on the include path: the host's other headers would hide newlib's.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/outside)
file(CREATE_LINK ${boost_parent}/boost ${CMAKE_BINARY_DIR}/outside/boost SYMBOLIC)

file(GLOB peer_sources bench/peers/*.c bench/peers/*.cpp)
set_source_files_properties(${peer_sources} PROPERTIES
                            COMPILE_OPTIONS "-O3;-ffast-math;-DTG_PORTABLE")
target_sources(firmware PRIVATE ${peer_sources})
# Boost includes <iostream>, whose start-up code needs a heap and files. Defining its include
# guard, _GLIBCXX_IOSTREAM, leaves it out.
target_compile_definitions(firmware PRIVATE WITH_PEERS NDEBUG _GLIBCXX_IOSTREAM)
target_compile_options(firmware PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>")
target_include_directories(firmware PRIVATE lib/tinygauss/src)
target_include_directories(firmware SYSTEM PRIVATE ${CMAKE_BINARY_DIR}/outside ${TG_PEERS})
set_target_properties(firmware PROPERTIES LINKER_LANGUAGE C)
