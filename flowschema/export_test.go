package flowschema

// AnalyzeWithin is Analyze with another budget.
func AnalyzeWithin(m *Matcher, steps int) (Analysis, error) { return analyze(m, steps) }

// MaxSteps is the budget of Analyze.
const MaxSteps = maxSteps
