// Command zonegen lists the names in a time zone database, one a line.
//
//	zonegen ZONEINFO.zip OUT
package main

import (
	"archive/zip"
	"log"
	"os"
	"slices"
	"strings"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: zonegen ZONEINFO.zip OUT")
	}
	database, err := zip.OpenReader(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var lines []string
	for _, file := range database.File {
		lines = append(lines, file.Name+"\n")
	}
	slices.Sort(lines)
	if err := os.WriteFile(os.Args[2], []byte(strings.Join(lines, "")), 0o644); err != nil {
		log.Fatal(err)
	}
}
