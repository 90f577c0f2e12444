package approval_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
)

func BenchmarkMasked(b *testing.B) {
	for _, kib := range []int{100, 1024} {
		size := kib << 10
		nearMiss := single(`{"key":` + action.String(strings.Repeat("a", size/3)+"b") + `,"pin":"123456"}`)
		nearMiss.Prompt = strings.Repeat("a", size*2/3)
		targets := map[string][]action.JSON{strings.Repeat("/deeper", 10): slices.Repeat([]action.JSON{`"ord_4471"`}, size/11)}
		for name, request := range map[string]approval.Request{"near miss": nearMiss, "targets": scope(approval.Caps{}, targets)} {
			a := approval.Open("approval", request, approval.Requirement{Redact: []string{"/key", "/pin"}}, noon)
			b.Run(fmt.Sprintf("%s/%dKiB", name, kib), func(b *testing.B) {
				for b.Loop() {
					a.Masked()
				}
			})
		}
	}
}
