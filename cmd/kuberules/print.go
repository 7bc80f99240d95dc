package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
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
	// remarks takes the notes and the summary.
	findings, remarks *bufio.Writer
	colour            bool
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
		_, _ = p.remarks.WriteString(note(f))
	}
	_, _ = p.remarks.WriteString(summary(report, c))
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
	position := p.paint(bold, f.Position())
	if f.Template != "" {
		position += ": " + p.paint(faint, "("+visible(f.Template)+")")
	}
	text := fmt.Sprintf("%s: %s %s\n", position, p.paint(colour, string(f.Severity)+":"), f.Detail())
	if f.Excerpt.Text == "" || f.Severity == bundle.Note {
		return text
	}
	number := fmt.Sprintf("%5d", f.Line)
	return text + fmt.Sprintf("%s %s\n%s %s%s\n",
		p.paint(faint, number+" |"), visible(f.Excerpt.Text),
		p.paint(faint, strings.Repeat(" ", len(number))+" |"), strings.Repeat(" ", max(f.Excerpt.Column-1, 0)), p.paint(colour, "^"))
}

// visible keeps a file's text from steering a terminal, with one character for each.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case !strconv.IsPrint(r):
			return '\uFFFD'
		}
		return r
	}, text)
}

func asJSON(f bundle.Finding) string {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(f) // strings and numbers always have a form
	return line.String()
}

// asAnnotation returns a workflow command of GitHub Actions.
func asAnnotation(f bundle.Finding) string {
	escape := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	property := func(text string) string {
		return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escape(visible(text)))
	}

	level, place, message := string(f.Severity), "file="+property(f.File), f.Detail()
	if f.Severity == bundle.Note {
		level = "notice"
	}
	if f.Line > 0 {
		place += fmt.Sprintf(",line=%d,col=%d", f.Line, f.Column)
	}
	if f.Template != "" {
		message = visible(f.Template) + ": " + message
	}
	return fmt.Sprintf("::%s %s,title=%s::%s\n", level, place, property(f.Rule), escape(message))
}
