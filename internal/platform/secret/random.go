package secret

import (
	"crypto/rand"
	"crypto/sha256"
)

// Random returns 52 letters and digits that hold 256 random bits or more.
func Random() string { return rand.Text() + rand.Text() }

// Hash is what the database keeps of a Random secret. It takes no key, so changing the secret key signs nobody out.
func Hash(random string) []byte {
	sum := sha256.Sum256([]byte(random))
	return sum[:]
}
