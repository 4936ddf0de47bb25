# Programs that are built with the address sanitizer, and whose variables it has moved off the stack.

if(LUCIDGC_SANITIZE MATCHES thread)
    return()
endif()

function(add_fake_stack_test door)
    add_executable(fake_stack_${door} ${door}.c ${ARGN})
    target_compile_options(fake_stack_${door} PRIVATE -fsanitize=address -fno-strict-aliasing)
    target_link_options(fake_stack_${door} PRIVATE -fsanitize=address)
    add_collector_test(fake_stack.${door} lucidgc COMMAND fake_stack_${door})
    set_property(TEST fake_stack.${door} APPEND PROPERTY ENVIRONMENT
                 ASAN_OPTIONS=detect_stack_use_after_return=1:detect_leaks=0)
endfunction()

add_fake_stack_test(boehm)
target_link_libraries(fake_stack_boehm PRIVATE test_suite test_collector)
add_fake_stack_test(precise ../precise/runtime.c)
target_link_libraries(fake_stack_precise PRIVATE test_suite lucidgc::lucidgc)
