# cmake -DCMAKE_TOOLCHAIN_FILE=PREFIX/lib/cordon/toolchain.cmake builds a desktop's project for one of
# Cordon's boards, and CTest then runs its tests in QEMU.
get_filename_component(_cordon_bin "${CMAKE_CURRENT_LIST_DIR}/../../bin" ABSOLUTE)
set(CORDON_BOARD mps2-an385 CACHE STRING "The board to build for")
set(CORDON_RUN_OPTIONS "" CACHE STRING "Further options of `cordon run`")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CORDON_BOARD)

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER "${_cordon_bin}/cordon-cc" "--board=${CORDON_BOARD}")
set(CMAKE_CXX_COMPILER "${_cordon_bin}/cordon-c++" "--board=${CORDON_BOARD}")
find_program(CMAKE_AR arm-none-eabi-ar)
find_program(CMAKE_RANLIB arm-none-eabi-ranlib)

# CTest puts a test's arguments straight after the program, and `cordon run` wants a -- between.
set(CMAKE_CROSSCOMPILING_EMULATOR sh -c
    "program=$1 && shift && exec \"$0\" run --board ${CORDON_BOARD} --files . ${CORDON_RUN_OPTIONS} \"$program\" -- \"$@\""
    "${_cordon_bin}/cordon")
unset(_cordon_bin)
