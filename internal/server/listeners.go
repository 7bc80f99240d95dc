package server

import (
	"slices"
	"sync"
)

// listeners is a list of functions that may change while they are called.
type listeners[T any] struct {
	mu  sync.Mutex
	all []*func(T)
}

func (l *listeners[T]) add(listener func(T)) (remove func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(slices.Clip(l.all), &listener)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.all = slices.DeleteFunc(slices.Clone(l.all), func(other *func(T)) bool { return other == &listener })
	}
}

func (l *listeners[T]) tell(value T) {
	l.mu.Lock()
	all := l.all
	l.mu.Unlock()
	for _, listener := range all {
		(*listener)(value)
	}
}
