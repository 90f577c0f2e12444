// Keeps typed text from being lost to a live update or a sign-in, and keeps form IDs fresh.

const textFields = root => [...root.querySelectorAll('form[method=post] :is(textarea, input)')]
  .filter(field => ['textarea', 'text', 'url', 'email'].includes(field.type) && field.value.trim());

const displaced = document.getElementById('displaced');
let typed = [];

document.addEventListener('htmx:beforeSwap', ({ detail }) => {
  typed = textFields(detail.target).map(field => ({ field, label: field.labels[0]?.firstChild.textContent }));
});

document.addEventListener('htmx:afterSwap', () => {
  for (const { field, label } of typed.splice(0).filter(({ field }) => !field.isConnected)) {
    const box = Object.assign(document.createElement('label'), { className: 'field typed' });
    box.append(
      Object.assign(document.createElement('span'), { textContent: label }),
      Object.assign(document.createElement('textarea'), { value: field.value, readOnly: true }),
    );
    displaced.querySelector('p').parentElement.append(box);
    Object.assign(displaced, { role: 'alert', hidden: false });
    displaced.scrollIntoView({ block: 'nearest' });
  }
});

// The portal can bring back only text that it was sent, so a page with other text stays open during a sign-in.
document.addEventListener('click', ({ target }) => {
  const link = target.closest('a[href^="/auth/login"]');
  if (!link) return;
  const unsent = field => link.closest('#session') || field.value !== field.defaultValue;
  if (!displaced.hidden || textFields(document).some(unsent)) link.target = '_blank';
});

// A page that Back has brought out of the browser's memory is a new visit, and its forms are new submissions.
addEventListener('pageshow', ({ persisted }) => {
  if (!persisted) return;
  for (const id of document.querySelectorAll('[name=form_id]')) id.value = crypto.getRandomValues(new Uint32Array(4)).join('-');
});
