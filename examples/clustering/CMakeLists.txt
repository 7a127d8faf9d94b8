quadriga_add_example(clustering quadriga::clustering)
