// The kinds of concern. A new one is one file in this folder, and one line here.
export { flagAccepted } from './flag-accepted';
export { notReviewed } from './not-reviewed';
export { unseen } from './unseen';
