"""Tables as people keep them, in text or in a workbook: nothing says where the rows are."""
