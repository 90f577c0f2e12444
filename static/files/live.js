// Keeps open pages up to date without disturbing whoever is using them.

const rowsOf = list => new Map([...list.querySelectorAll('.row')].map(row => [row.id, row]));

// A new row goes under its run's heading at the end of the list, since joining its run further up would move other rows.
function endOf(list, row) {
  const run = row.closest('.run');
  if (!run) return list.querySelector('ul');
  const runs = list.querySelector('#runs');
  if (runs.lastElementChild.dataset.run !== run.dataset.run) {
    runs.append(run.cloneNode(true));
    runs.lastElementChild.querySelector('ul').replaceChildren();
  }
  return runs.lastElementChild.querySelector('ul');
}

// While a list has the focus, the pointer or a selection, its rows stay put: one that has left is struck out, and a new one goes last.
function merge(list, fresh) {
  const incoming = rowsOf(fresh);
  for (const [id, row] of rowsOf(list)) {
    const state = row.querySelector('.row-state');
    row.classList.toggle('gone', !incoming.has(id));
    if (incoming.has(id)) state.replaceWith(incoming.get(id).querySelector('.row-state'));
    else state.textContent = 'No longer in this list';
    incoming.delete(id);
  }
  for (const row of incoming.values()) endOf(list, row).append(row);
  // No version matches this one, so the list is put in order as soon as it is left alone.
  list.querySelector('[name=seen]').value = 'merged';
  document.dispatchEvent(new Event('portal:merged'));
}

// A click is lost if its target is replaced or moved between press and release. The next poll brings the same update.
document.addEventListener('htmx:beforeSwap', ({ detail }) => {
  if (document.querySelector('main :active')) detail.shouldSwap = false;
});

document.addEventListener('htmx:beforeSwap', ({ detail }) => {
  const { target, xhr } = detail;
  if (!detail.shouldSwap || xhr.status !== 200 || target.id !== 'requests' || !target.querySelector('.row')) return;
  if (target.matches(':hover, :has(:checked)') || target.contains(document.activeElement)) {
    detail.shouldSwap = false;
    merge(target, new DOMParser().parseFromString(detail.serverResponse, 'text/html'));
  }
});

document.addEventListener('htmx:afterSwap', () => {
  const news = document.querySelector('[data-news]')?.dataset.news;
  const region = document.getElementById('news');
  if (news && region.textContent !== news) region.textContent = news;
});

document.addEventListener('htmx:afterRequest', ({ detail }) => {
  if (detail.elt.hasAttribute('data-live')) document.getElementById('offline').hidden = detail.successful === true;
});

// Leaving a page aborts its poll, which htmx would report as a failure. This ends it as an empty answer instead.
document.addEventListener('htmx:beforeSend', ({ detail: { elt, xhr } }) => {
  if (elt.hasAttribute('data-live')) xhr.onabort = xhr.onload;
});

document.addEventListener('submit', ({ target }) => {
  if (target.closest('[data-live]')) target.setAttribute('aria-busy', 'true');
});

// A poll that saw the reader's own decision would replace the form while it is being sent.
document.addEventListener('htmx:beforeSwap', ({ detail }) => {
  if (detail.target.querySelector('form[aria-busy]')) detail.shouldSwap = false;
});

addEventListener('pageshow', () => document.querySelector('form[aria-busy]')?.removeAttribute('aria-busy'));
