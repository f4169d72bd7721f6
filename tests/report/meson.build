unit_tests += files('test_finding_text.c', 'test_judge.c', 'test_plot_text.c', 'test_record.c', 'test_table.c')
cli_tests += files('test_compare.py', 'test_export.py', 'test_fleet.py', 'test_fleet_gate.py', 'test_fleet_output.py', 'test_fleet_random.py', 'test_later_version.py', 'test_not_judged.py', 'test_plot.py', 'test_report.py', 'test_summary.py', 'test_vocabulary.py')
