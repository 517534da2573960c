# Run with -P. Writes OUTPUT, a C file that defines build_id as a hash of the files that INPUT_LIST names.
file(STRINGS ${INPUT_LIST} inputs ENCODING UTF-8)
foreach(input IN LISTS inputs)
  file(SHA1 ${input} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 id "${hashes}")
string(SUBSTRING ${id} 0 16 id)
file(WRITE ${OUTPUT} "#include \"wire/installation.h\"\nconst char build_id[] = \"${id}\";\n")
