package output

import "testing"

func TestUnfinishedFileHasNoName(t *testing.T) {
	t.Chdir(t.TempDir())
	file := begin(t, "out")
	if !file.unnamed {
		t.Skip("this file system has no unnamed files")
	}
	wantFiles(t, 0)
	check(t, file.Commit())
	wantFiles(t, 1)
}
