luthier_add_unit_tests(luthier-files-tests
  SOURCES ColumnMatchingTest.cpp CsvTest.cpp DamageTest.cpp FormatsTest.cpp OutputFileTest.cpp
  LIBRARIES LuthierFiles)
