# The HotSpot agent, liblucidgc-jvm.so (target "lucidgc_jvm"). The headers of any JDK from 11 on will do.

find_program(JAVAC_PROGRAM javac)
get_filename_component(javac_path "${JAVAC_PROGRAM}" REALPATH)
get_filename_component(javac_folder "${javac_path}" DIRECTORY)
find_path(JVMTI_INCLUDE_DIRECTORY jvmti.h HINTS "$ENV{JAVA_HOME}/include" "${javac_folder}/../include")
if(NOT JVMTI_INCLUDE_DIRECTORY)
    message(STATUS "The HotSpot agent is left out: no JDK was found")
    return()
endif()

file(GLOB agent_folders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/jvm/*)
list(FILTER agent_folders EXCLUDE REGEX "\\.")
lucidgc_add_objects(lucidgc_jvm_door jvm ${agent_folders} options/agent os/agent)
target_include_directories(lucidgc_jvm_door SYSTEM PRIVATE ${JVMTI_INCLUDE_DIRECTORY}
                           ${JVMTI_INCLUDE_DIRECTORY}/linux)

# These sanitizers must have the whole process from its start, which a JVM cannot give them.
set(agent_engine lucidgc_engine)
if(LUCIDGC_SANITIZE MATCHES "address|thread")
    set(agent_engine lucidgc_jvm_engine)
    lucidgc_add_objects(${agent_engine} ${os_folders} events formats options)
    set(agent_exemption -fno-sanitize=address,thread)
    target_compile_options(${agent_engine} PRIVATE ${agent_exemption})
    target_compile_options(lucidgc_jvm_door PRIVATE ${agent_exemption})
endif()

# From an archive the linker takes only what the agent uses, which is nothing of the collector.
add_library(lucidgc_engine_parts STATIC $<TARGET_OBJECTS:${agent_engine}>)
lucidgc_optimise_at_link_time(lucidgc_engine_parts)

add_library(lucidgc_jvm MODULE $<TARGET_OBJECTS:lucidgc_jvm_door>)
target_link_libraries(lucidgc_jvm PRIVATE lucidgc_engine_parts)
set_target_properties(lucidgc_jvm PROPERTIES OUTPUT_NAME lucidgc-jvm
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# nodelete: the JVM closes the library after a refused attach, though an earlier one may have started threads.
target_link_options(lucidgc_jvm PRIVATE LINKER:-z,now LINKER:-z,nodelete LINKER:-z,defs LINKER:--exclude-libs,ALL)
target_link_options(lucidgc_jvm PRIVATE ${agent_exemption})
lucidgc_optimise_at_link_time(lucidgc_jvm)
