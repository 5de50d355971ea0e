"""What build.spec uses to choose the files of the executable and to credit them."""
