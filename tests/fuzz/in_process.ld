/* Gathers the command's variables, so that in_process.c can set them back. */
SECTIONS {
    .command_state : {
        command_state_start = .;
        */src/cli/*.o(.data .data.rel .data.rel.local .bss .bss.*)
        . = ALIGN(8);
        command_state_end = .;
    }
} INSERT AFTER .data;
