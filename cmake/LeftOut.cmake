# A program that lacks its library is left out, and the rest is built.
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/left-out)

function(vkmini_leave_out name package)
    message(NOTICE "${name} is left out: it needs ${package}")
    file(WRITE ${PROJECT_BINARY_DIR}/left-out/${name} ${package}) # for scripts/run and the tests
endfunction()
