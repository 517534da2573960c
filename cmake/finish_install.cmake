# Runs at the end of an installation, when the prefix is known. `source` and `build` are the project's folders.

cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE OUTPUT_VARIABLE prefix)
set(root "$ENV{DESTDIR}${prefix}")

# The home is made anew, not copied, so that its `java` is a hard link again.
file(REMOVE_RECURSE "${root}/lib/carafe/jdk")
execute_process(COMMAND sh -c "umask 022 && exec \"$0\" jdk" "${build}/make_home"
                WORKING_DIRECTORY "${root}/lib/carafe" COMMAND_ERROR_IS_FATAL ANY)
file(MAKE_DIRECTORY "${root}/bin")
file(CREATE_LINK ../lib/carafe/bin/carafe "${root}/bin/carafe" SYMBOLIC)
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${prefix}/bin/carafe" "${prefix}/lib/carafe/jdk")

file(READ "${build}/build_id.c" definition)
string(REGEX REPLACE ".*= \"([0-9a-f]+)\".*" "\\1" build_id "${definition}")
cmake_path(APPEND prefix lib/carafe/bin OUTPUT_VARIABLE programs)
file(READ "${source}/systemd/common.conf.in" common_settings)
string(CONFIGURE "${common_settings}" common_settings @ONLY)
foreach(unit user/carafe.socket user/carafe.service system/carafe@.service)
  cmake_path(GET unit FILENAME name)
  configure_file("${source}/systemd/${name}.in" "${root}/lib/systemd/${unit}" @ONLY NO_SOURCE_PERMISSIONS)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${prefix}/lib/systemd/${unit}")
endforeach()
