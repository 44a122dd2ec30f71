cmake_minimum_required(VERSION 3.16)
project(propsmith_examples C CXX)
find_package(propsmith REQUIRED)

add_executable(chair chair.c)
target_compile_features(chair PRIVATE c_std_99)
target_link_libraries(chair PRIVATE propsmith::static)

add_executable(level level.cpp)
target_compile_features(level PRIVATE cxx_std_17)
target_link_libraries(level PRIVATE propsmith::shared)
