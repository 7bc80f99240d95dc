package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/kuberules/kuberules/bundle"
	"github.com/kuberules/kuberules/cluster"
)

const (
	formatText   = "text"
	formatJSON   = "json"
	formatGitHub = "github"
)

// printer writes a report. Its writers keep their first error for Flush.
type printer struct {
	format string
	// notes takes the notes and the summary.
	findings, notes *bufio.Writer
	colour, verbose bool
}

func (p printer) print(report bundle.Report, c cluster.Config) {
	finding, note := p.text, p.text
	switch p.format {
	case formatJSON:
		finding = asJSON
	case formatGitHub:
		finding, note = asAnnotation, asAnnotation
	}
	for _, f := range report.Findings {
		_, _ = p.findings.WriteString(finding(f))
	}
	for _, f := range report.Notes {
		_, _ = p.notes.WriteString(note(f))
	}
	if p.verbose {
		for _, file := range report.PassedOverFiles {
			_, _ = p.notes.WriteString(visible(file.Path+": passed over: "+file.Reason) + "\n")
		}
	}
	_, _ = p.notes.WriteString(summary(report, c))
}

// The terminal's codes.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	yellow = "1;33"
	cyan   = "1;36"
)

func wantsColour(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

func (p printer) paint(code, text string) string {
	if !p.colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// text returns a line for the finding and, below it, the line of the file with a mark.
func (p printer) text(f bundle.Finding) string {
	colour := map[bundle.Severity]string{bundle.Error: red, bundle.Warning: yellow, bundle.Note: cyan}[f.Severity]
	position := p.paint(bold, visible(f.Position()+":"))
	if origin := originOf(f); origin != "" {
		position += " " + p.paint(faint, visible(origin)) + ":"
	}
	text := fmt.Sprintf("%s %s %s\n", position, p.paint(colour, string(f.Severity)+":"), visible(f.Detail()))
	if f.Excerpt.Text == "" || f.Severity == bundle.Note {
		return text
	}
	number := fmt.Sprintf("%5d", f.Line)
	return text + fmt.Sprintf("%s %s\n%s %s%s\n",
		p.paint(faint, number+" |"), visible(f.Excerpt.Text),
		p.paint(faint, strings.Repeat(" ", len(number))+" |"), strings.Repeat(" ", max(f.Excerpt.Column-1, 0)), p.paint(colour, "^"))
}

// originOf says what has made the object of the file's text, if a tool has.
func originOf(f bundle.Finding) string {
	switch {
	case f.Template != "":
		return "(" + f.Template + ")"
	case f.Overlay != "":
		return "(in " + f.Overlay + ")"
	}
	return ""
}

func asJSON(f bundle.Finding) string {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(f) // strings and numbers always have a form
	return visibleJSON(strings.TrimSpace(line.String())) + "\n"
}
