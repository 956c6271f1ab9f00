package main

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// resolveEmbeds gives the files that each //go:embed pattern matches, and their contents.
func resolveEmbeds(directory string, patterns []string) (map[string][]string, map[string][]byte, error) {
	matched, contents := map[string][]string{}, map[string][]byte{}
	tree := os.DirFS(directory)
	for _, pattern := range patterns {
		names, err := embeddedFiles(tree, pattern)
		for _, name := range names {
			if err == nil {
				contents[name], err = fs.ReadFile(tree, name)
			}
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: pattern %s: %w", directory, pattern, err)
		}
		matched[pattern] = names
	}
	return matched, contents, nil
}

func embeddedFiles(tree fs.FS, pattern string) (names []string, _ error) {
	glob, takesHidden := strings.CutPrefix(pattern, "all:")
	matches, err := fs.Glob(tree, glob)
	if err != nil || glob == "." || !fs.ValidPath(glob) {
		return nil, fmt.Errorf("invalid pattern syntax")
	}
	for _, match := range matches {
		err := fs.WalkDir(tree, match, func(name string, entry fs.DirEntry, err error) error {
			isLeftOut := err == nil && name != match && !takesHidden && isHidden(entry.Name())
			if isLeftOut && entry.IsDir() {
				return fs.SkipDir
			}
			if err == nil && !isLeftOut && entry.Type().IsRegular() {
				names = append(names, name)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if names == nil {
		return nil, fmt.Errorf("no matching files found")
	}
	return names, nil
}
