# Where Debian's layout differs from that of `make install`.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${share}/doc/astray/CHANGELOG.md ${share}/doc/astray/changelog)
execute_process(COMMAND gzip -9n ${share}/man/man1/astray.1 ${share}/doc/astray/changelog
                COMMAND_ERROR_IS_FATAL ANY)
