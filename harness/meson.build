subdir('timing')
subdir('workers')
