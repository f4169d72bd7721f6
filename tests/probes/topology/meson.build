unit_tests += files('test_topology.c')
cli_tests += files('test_topology_map.py')
