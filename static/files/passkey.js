// A button with data-passkey first asks the portal what the person's device must sign, then sends its form with the answers.

const bytes = text => Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), char => char.charCodeAt(0));
const text = buffer => btoa(String.fromCharCode(...new Uint8Array(buffer))).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
const withID = named => ({ ...named, id: bytes(named.id) });

function answerOf({ id, type, response }, parts) {
  return JSON.stringify({ id, rawId: id, type, response: Object.fromEntries(parts.map(part => [part, text(response[part])])) });
}

async function sign(options) {
  const publicKey = { ...options, challenge: bytes(options.challenge), allowCredentials: options.allowCredentials.map(withID) };
  return answerOf(await navigator.credentials.get({ publicKey }), ['clientDataJSON', 'authenticatorData', 'signature']);
}

async function create(options) {
  const publicKey = {
    ...options, challenge: bytes(options.challenge), user: withID(options.user), excludeCredentials: options.excludeCredentials?.map(withID),
  };
  return answerOf(await navigator.credentials.create({ publicKey }), ['clientDataJSON', 'attestationObject']);
}

// If the portal refuses, there are no options. The form is then sent as it is, and the page that comes back says why.
async function optionsFor(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  body.delete('form_id');
  body.set('passkey_options', 'yes');
  const reply = await fetch(form.getAttribute('action'), { method: 'POST', body });
  return reply.headers.get('Content-Type')?.startsWith('application/json') ? reply.json() : {};
}

const causes = {
  NotAllowedError: 'Your device was not unlocked in time, or does not hold your passkey.',
  InvalidStateError: 'This device holds one of your passkeys already.',
  SecurityError: 'Passkeys do not work at the address in your address bar.',
};

function showFailure(submitter, error) {
  const alert = Object.assign(document.createElement('p'), { id: 'passkey-failed', className: 'field-problem', role: 'alert' });
  alert.textContent = `Nothing was sent. ${causes[error.name] ?? error.message}`;
  submitter.parentElement.after(alert);
}

let asking = false;
let answered = false;

document.addEventListener('submit', async event => {
  const { target: form, submitter } = event;
  if (answered || !submitter?.hasAttribute('data-passkey')) return;
  event.preventDefault();
  if (asking) return;
  asking = true;
  document.getElementById('passkey-failed')?.remove();
  const fields = [];
  const add = (name, value) => fields.push(Object.assign(document.createElement('input'), { type: 'hidden', name, value }));
  try {
    const options = await optionsFor(form, submitter);
    if (options.get) add('passkey_signed', await sign(options.get));
    if (options.create) add('passkey_created', await create(options.create));
    form.append(...fields);
    answered = true;
    form.requestSubmit(submitter);
  } catch (error) {
    form.removeAttribute('aria-busy');
    showFailure(submitter, error);
  } finally {
    // The form has read them by now, and another button must not send them again.
    for (const field of fields) field.remove();
    asking = answered = false;
  }
});
