// Next.js runs this file before the app. A production build drops the branch, and the toolkit with it.
if (process.env.NODE_ENV === 'development') {
  require('machvive-webmcp');
  for (const name of ['machvive-webmcp-inspect', 'machvive-webmcp-analytics']) {
    document.body.appendChild(document.createElement(name)).toggleAttribute('floating');
  }
}
