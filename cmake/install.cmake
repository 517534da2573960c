# `cmake --install`, and the Debian package that `cpack` makes of it. Everything finds the rest from its own path, so
# only the systemd units know the prefix.

install(TARGETS carafe carafed carafe-builder carafe-inspector carafe-tool DESTINATION lib/carafe/bin)
install(FILES packaging/carafe.1 packaging/carafed.1 DESTINATION share/man/man1)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME carafe)
install(FILES packaging/completion.zsh DESTINATION share/zsh/vendor-completions RENAME _carafe)
install(DIRECTORY docs/ DESTINATION share/doc/carafe)
install(CODE "set(source [[${CMAKE_SOURCE_DIR}]])\nset(build [[${CMAKE_BINARY_DIR}]])")
install(SCRIPT cmake/finish_install.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_PACKAGE_NAME carafe)
set(CPACK_PACKAGE_CONTACT "The Carafe authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Java virtual machine that starts programs from a shared cache")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A daemon keeps classes parsed, verified, linked and compiled, and each job maps
that work instead of redoing it. The class library is that of OpenJDK 17.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openjdk-17-jre-headless)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openjdk-17-jdk-headless)
set(CPACK_POST_BUILD_SCRIPTS ${CMAKE_SOURCE_DIR}/cmake/finish_package.cmake)
include(CPack)
