# The HotSpot agent, in real JVMs. Its recordings are read by the JDK.
#   LUCIDGC_TEST_JDKS, LUCIDGC_TEST_OLD_JDKS  the homes of more JDKs than the one on PATH, separated by colons.
#                                             Only this suite uses the second, which is for those before 21

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(JAVAC_PROGRAM javac REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS programs/*.java)
add_custom_command(OUTPUT classes.stamp DEPENDS ${sources} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -rf classes
    COMMAND ${JAVAC_PROGRAM} -J-XX:TieredStopAtLevel=1 --release 11 -encoding UTF-8 -d classes ${sources}
    COMMAND ${CMAKE_COMMAND} -E touch classes.stamp
    COMMENT "Compiling the agent's test programs")
add_custom_target(jvm_test_programs ALL DEPENDS classes.stamp)

file(GLOB scripts CONFIGURE_DEPENDS test_jvm_*.py)
foreach(script ${scripts})
    string(REGEX REPLACE ".*/test_jvm_(.*)\\.py" "jvm.\\1" name ${script})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script} -v)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
        ENVIRONMENT "BUILD_DIRECTORY=${PROJECT_BINARY_DIR}")
endforeach()
