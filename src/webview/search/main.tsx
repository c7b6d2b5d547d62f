import { render } from 'preact';
import './controls.css';
import { SearchPage } from './page';
import './results.css';

render(<SearchPage />, document.body.appendChild(document.createElement('main')));
