# The command's side of the HotSpot agent: on generated recordings, and with real JVMs.
#   LUCIDGC_TEST_JDKS  the homes of more JDKs to attach to than the one on PATH, separated by colons

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(JAVAC_PROGRAM javac REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS programs/*.java)
add_custom_command(OUTPUT classes.stamp DEPENDS ${sources} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -rf classes
    COMMAND ${JAVAC_PROGRAM} -J-XX:TieredStopAtLevel=1 --release 11 -d classes ${sources}
    COMMAND ${CMAKE_COMMAND} -E touch classes.stamp
    COMMENT "Compiling the Java programs of the command's tests")
add_custom_target(jvm_cli_test_programs ALL DEPENDS classes.stamp)

set(tests ${PROJECT_SOURCE_DIR}/tests)
set(environment BUILD_DIRECTORY=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER}
                PYTHONPATH=${tests}/cli:${tests}/reading:${tests}/report:${tests}/jvm)
file(GLOB scripts CONFIGURE_DEPENDS test_jvm_cli_*.py)
foreach(script ${scripts})
    string(REGEX REPLACE ".*/test_jvm_cli_(.*)\\.py" "jvm_cli.\\1" name ${script})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script} -v)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600 SKIP_RETURN_CODE 77)
endforeach()
