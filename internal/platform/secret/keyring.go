// Package secret derives every signing and encryption key from the portal's secret key.
package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

const (
	minKeyLength = 32
	derivedBytes = 32
)

// ErrUnreadable says that a ciphertext was altered, belongs elsewhere, or was written under a key no longer held.
var ErrUnreadable = errors.New("no secret key, current or old, decrypts this value")

// Purpose names one use of the secret key. What is written for one purpose is worthless for another.
type Purpose string

// Keyring writes with the current secret key and reads with the current or any old one.
type Keyring struct{ roots []root }

// root is one secret key, after HKDF's extract step.
type root []byte

// NewKeyring takes secret keys of 32 characters or more.
func NewKeyring(current string, old ...string) (*Keyring, error) {
	ring := &Keyring{}
	for position, key := range append([]string{current}, old...) {
		if utf8.RuneCountInString(key) < minKeyLength {
			if position == 0 {
				return nil, fmt.Errorf("the secret key needs at least %d characters", minKeyLength)
			}
			return nil, fmt.Errorf("old secret key %d needs at least %d characters", position, minKeyLength)
		}
		extracted, err := hkdf.Extract(sha256.New, []byte(key), []byte("countersign"))
		if err != nil {
			return nil, fmt.Errorf("derive keys: %w", err)
		}
		ring.roots = append(ring.roots, extracted)
	}
	return ring, nil
}

// Encrypt seals plaintext. Decrypt needs the same owner, such as a row's id, so a value cannot be moved to another.
func (k *Keyring) Encrypt(purpose Purpose, plaintext []byte, owner string) []byte {
	return k.roots[0].cipher(purpose).Seal(nil, nil, plaintext, []byte(owner))
}

// Decrypt opens what Encrypt sealed, or returns ErrUnreadable.
func (k *Keyring) Decrypt(purpose Purpose, ciphertext []byte, owner string) ([]byte, error) {
	for _, key := range k.roots {
		if plaintext, err := key.cipher(purpose).Open(nil, nil, ciphertext, []byte(owner)); err == nil {
			return plaintext, nil
		}
	}
	return nil, ErrUnreadable
}

// Reencrypt seals again, under the current key, what an old one sealed. It returns nil for what needs no old key.
func (k *Keyring) Reencrypt(purpose Purpose, ciphertext []byte, owner string) ([]byte, error) {
	if _, err := (&Keyring{k.roots[:1]}).Decrypt(purpose, ciphertext, owner); err == nil {
		return nil, nil
	}
	plaintext, err := k.Decrypt(purpose, ciphertext, owner)
	if err != nil {
		return nil, err
	}
	return k.Encrypt(purpose, plaintext, owner), nil
}

// MAC is the HMAC-SHA-256 of message.
func (k *Keyring) MAC(purpose Purpose, message []byte) []byte {
	return k.roots[0].mac(purpose, message)
}

// Verify reports whether mac came from MAC.
func (k *Keyring) Verify(purpose Purpose, message, mac []byte) bool {
	return slices.ContainsFunc(k.roots, func(key root) bool { return hmac.Equal(key.mac(purpose, message), mac) })
}

// SigningKey is the current Ed25519 key.
func (k *Keyring) SigningKey(purpose Purpose) ed25519.PrivateKey {
	return k.roots[0].signingKey(purpose)
}

// PublicKeys lists the public half of the current Ed25519 key, then of each old one.
func (k *Keyring) PublicKeys(purpose Purpose) []ed25519.PublicKey {
	keys := make([]ed25519.PublicKey, len(k.roots))
	for i, key := range k.roots {
		keys[i] = ed25519.PublicKey(key.signingKey(purpose)[ed25519.SeedSize:])
	}
	return keys
}

func (r root) derive(algorithm string, purpose Purpose) []byte {
	return must(hkdf.Expand(sha256.New, r, algorithm+" "+string(purpose), derivedBytes))
}

func (r root) cipher(purpose Purpose) cipher.AEAD {
	return must(cipher.NewGCMWithRandomNonce(must(aes.NewCipher(r.derive("aes-gcm", purpose)))))
}

func (r root) mac(purpose Purpose, message []byte) []byte {
	sum := hmac.New(sha256.New, r.derive("hmac", purpose))
	sum.Write(message)
	return sum.Sum(nil)
}

func (r root) signingKey(purpose Purpose) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(r.derive("ed25519", purpose))
}

// must is for constructors that fail only on a wrong key size, which is a constant here.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
