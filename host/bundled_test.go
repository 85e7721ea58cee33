package host

import (
	"strings"
	"testing"

	"github.com/passhost/passhost/sdk"
)

// A copy of the program would run main again instead of serving the plugin, and start another copy.
func TestPluginThatIsNotServedIsRefused(t *testing.T) {
	_, err := New(t.Context(), Options{Bundled: []sdk.Plugin{{Name: "forgotten"}}})
	if err == nil || !strings.Contains(err.Error(), `"forgotten" to host.ServeBundled`) {
		t.Errorf("got %v", err)
	}
}
