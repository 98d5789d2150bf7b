# Builds against an installed astray: cmake -S examples -B out -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.20)
project(astray_example C)

find_package(astray REQUIRED)
add_executable(list_outliers list_outliers.c)
target_link_libraries(list_outliers PRIVATE astray::astray)
