import { runsOf } from '../../core/tasks';
import type { Concern } from './concern';

export const notReviewed: Concern = {
  kind: 'not-reviewed',
  label: 'not reviewed',
  find({ work }, state) {
    const attempt = work?.attempts.at(-1);
    const tickedAt = work?.tick?.at;
    if (!attempt || tickedAt === undefined || (attempt.review && attempt.review.by !== 'builder')) return [];
    if (!runsOf(state).findLast(({ startedAt }) => startedAt <= tickedAt)?.settings.reviewer) return [];
    return [
      attempt.silentReviews > 0
        ? 'It was approved by hand after the reviewer had given no verdict.'
        : 'It was approved by hand before the reviewer had seen this change.',
    ];
  },
};
