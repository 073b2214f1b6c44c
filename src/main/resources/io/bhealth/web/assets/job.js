// Paper has no folds: they are opened for printing, and closed again afterwards.
addEventListener('beforeprint', () => {
  const closed = document.querySelectorAll('details:not([open])');
  closed.forEach((fold) => (fold.open = true));
  addEventListener('afterprint', () => closed.forEach((fold) => (fold.open = false)), { once: true });
});
