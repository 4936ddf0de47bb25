# A project that takes lucidgc from the git repository at URL.
cmake_minimum_required(VERSION 3.20)
project(embedded LANGUAGES C)

foreach(likely_name engine gc options archive product programs lucidgc tests examples bench)
    add_custom_target(${likely_name})
endforeach()

include(FetchContent)
FetchContent_Declare(lucidgc GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(lucidgc)

add_executable(shared ../client.c)
target_link_libraries(shared PRIVATE lucidgc::lucidgc)
add_executable(static ../client.c)
target_link_libraries(static PRIVATE lucidgc::static)
