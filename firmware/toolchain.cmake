# Bare-metal Arm with the GNU compiler on PATH, or the one that CMAKE_C_COMPILER names.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
find_program(CMAKE_C_COMPILER arm-none-eabi-gcc REQUIRED)
find_program(CMAKE_CXX_COMPILER arm-none-eabi-g++)

# These variables are meant for the host's compiler, so the firmware's build ignores them.
foreach(name CFLAGS CXXFLAGS LDFLAGS CMAKE_BUILD_TYPE)
  unset(ENV{${name}})
endforeach()
