# Runs when CPack has made the package. CPack counts what links lead to into its Installed-Size, and so all of the JDK.

set(tree "${CPACK_TOPLEVEL_DIRECTORY}/unpacked")
execute_process(COMMAND dpkg-deb --raw-extract "${CPACK_PACKAGE_FILES}" "${tree}" COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND du -sk "${tree}" OUTPUT_VARIABLE usage COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^[0-9]+" kibibytes "${usage}")
file(READ "${tree}/DEBIAN/control" control)
string(REGEX REPLACE "Installed-Size: [0-9]+" "Installed-Size: ${kibibytes}" control "${control}")
file(WRITE "${tree}/DEBIAN/control" "${control}")
execute_process(COMMAND dpkg-deb -Zgzip --root-owner-group --build "${tree}" "${CPACK_PACKAGE_FILES}"
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
