cmake_minimum_required(VERSION 3.20)
project(examples C CXX)
add_executable(sums sums.c table.c)
add_executable(digits digits.cpp parser.cpp)
