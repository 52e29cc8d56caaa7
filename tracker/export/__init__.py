"""From a song to the machine: packer, driver build, assembler and media."""
