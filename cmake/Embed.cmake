# Writes a file as a C array that ends in a NUL: cmake -DNAME= -DINPUT= -DOUTPUT= -P Embed.cmake
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1,\n" bytes "${bytes}")
file(WRITE ${OUTPUT} "const unsigned char ${NAME}[] = {\n${bytes}0};\n")
