# cmake -B build -DCMAKE_PREFIX_PATH=/usr/local && cmake --build build
cmake_minimum_required(VERSION 3.16)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS "-mcpu=cortex-m3 -g -O2 -specs=nano.specs")
project(firmware C)

add_executable(firmware.elf startup.c tasks.c main.c)
target_link_options(firmware.elf PRIVATE -nostartfiles -Wl,--gc-sections
    -T${CMAKE_SOURCE_DIR}/mps2-an385.ld -T${CMAKE_SOURCE_DIR}/firmware.ld)

# Cordon's two lines.
find_package(Cordon REQUIRED)
target_link_libraries(firmware.elf Cordon::Cordon)
