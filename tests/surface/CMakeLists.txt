# What users' programs, scripts and stored files rely on. README.md in this folder says how to add to it.

find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_executable(surface_shop shop.c)
target_link_libraries(surface_shop PRIVATE gc)
set_target_properties(surface_shop PROPERTIES OUTPUT_NAME shop SKIP_BUILD_RPATH ON)
# Its recordings are kept, and so must not name the folder that it was built in.
target_compile_options(surface_shop PRIVATE -O1 -g -ffile-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}=.
                                            -ffile-prefix-map=${CMAKE_CURRENT_BINARY_DIR}=.)

foreach(topic recorded stored)
    add_test(NAME surface.${topic} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_surface_${topic}.py -v)
    set_tests_properties(surface.${topic} PROPERTIES ENVIRONMENT "BUILD_DIRECTORY=${PROJECT_BINARY_DIR}" TIMEOUT 300)
endforeach()
